    - name: "Run {{ scarpia_title }}"
      ansible.builtin.command:
        argv: "{{ [ansible_playbook_python, '-P', '-'] if 'playbook' in scarpia_action else ['bash', '-s'] }}"
        stdin: "{{ scarpia_run_playbook if 'playbook' in scarpia_action else scarpia_run_script }}"
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'inputs' in scarpia_action
      register: scarpia_result
      ignore_unreachable: true
      no_log: "{{ scarpia_is_secret }}"
    - name: Keep the result
      ansible.builtin.set_fact:
        scarpia_run: >-
          {{ undef('scarpia: ' ~ scarpia_machine.name ~ ' cannot be reached') if scarpia_result is unreachable
             else scarpia_run | combine({'marks': scarpia_run.marks + scarpia_action.get('marks', []),
                                         'writes': scarpia_run.writes | combine(scarpia_action.get('writes', {}))}) }}
      when: scarpia_is_due
      no_log: true
    # The last action is saved too, since the other steps of the round may take long.
    - name: Write the snapshot
      ansible.builtin.command:
        argv: *python
        stdin: "{{ hostvars['scarpia.control'].scarpia_sources.books }}\nmain({{ scarpia_request | to_json | to_json }})"
      vars:
        scarpia_request: {do: save, folder: "{{ hostvars['scarpia.control'].scarpia_folder }}", report: "{{ scarpia_run }}"}
      delegate_to: scarpia.control
      when: scarpia_is_due and 'marks' in scarpia_action
      changed_when: false
      no_log: true
