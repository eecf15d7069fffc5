    - name: Make the folder of an artifact
      ansible.builtin.file:
        path: "{{ scarpia_action.deploy_path | dirname or '.' }}"
        state: directory
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'deploy_path' in scarpia_action
      register: scarpia_made
      ignore_unreachable: true
    - name: Copy an artifact
      ansible.builtin.copy:
        src: "{{ scarpia_files[scarpia_action.artifact].path }}"
        dest: "{{ scarpia_action.deploy_path }}"
        mode: preserve
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'deploy_path' in scarpia_action and scarpia_made is not unreachable
      register: scarpia_copied
      ignore_unreachable: true
    - name: Fail if the machine cannot be reached
      ansible.builtin.fail:
        msg: "{{ scarpia_machine.name }} cannot be reached"
      when: scarpia_made is unreachable or scarpia_copied is unreachable
