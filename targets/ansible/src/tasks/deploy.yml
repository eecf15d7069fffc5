    - name: Make the folder of an artifact
      ansible.builtin.file:
        path: "{{ scarpia_action.deploy_path | dirname or '.' }}"
        state: directory
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'deploy_path' in scarpia_action
    - name: Copy an artifact
      ansible.builtin.copy:
        src: "{{ hostvars['scarpia.control'].scarpia_paths[scarpia_action.artifact] }}"
        dest: "{{ scarpia_action.deploy_path }}"
        mode: preserve
      delegate_to: "{{ scarpia_delegate }}"
      when: scarpia_is_due and 'deploy_path' in scarpia_action
